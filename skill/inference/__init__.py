"""ONNX sessions and tokenizers, created in one place."""
