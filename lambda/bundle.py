"""Builds the Lambda package in the folder that is named. `sam build` runs this through `make`.

With SHELFTALK_POSTGRES=1, the package also gets the PostgreSQL driver.
"""

import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

_HERE = Path(__file__).parent
_ROOT = _HERE.parent
_PACKAGES = "answers aws catalog inference search store text titles voice"
_OWN_FILES = (
    "lambda/handler.py",
    "skill/*.py",
    *(f"skill/{name}/**/*" for name in _PACKAGES.split()),
    *(f"models/*.{kind}" for kind in ("onnx", "json", "npy", "txt", "gz")),
    "store/store.json",
    "store/*.npy",
    f"store/{'[0-9a-f]' * 20}.sqlite",
)
# Parts of the libraries that serving never loads. The package's limit leaves no room for them.
_UNUSED = (
    "bin",
    "**/tests",
    "**/*.pyi",
    "*.dist-info/RECORD",
    "*.dist-info/sboms",
    "onnxruntime/capi/libonnxruntime.so*",
    *(f"onnxruntime/{name}" for name in ("transformers", "quantization", "tools")),
    *(
        f"numpy/{name}"
        for name in ("random", "fft", "f2py", "distutils", "_core/include", "_core/lib")
    ),
    *(f"numpy/{name}" for name in ("polynomial", "testing", "**/_simd.*", "**/*_tests.*")),
    "botocore/data/*/*/examples-1.json*",
    "**/*.pxd",
    "**/*.pyx",
    "psycopg_binary/**/*.c",
    "rapidfuzz/**/*_x86_64_v*.so",
)
_AWS_SERVICES = ("s3", "dynamodb", "secretsmanager")
_FOR_LAMBDA = (
    "--only-binary=:all: --python-version 3.13 --implementation cp"
    " --platform manylinux_2_28_x86_64 --platform manylinux2014_x86_64"
)


def _install(package: Path) -> None:
    locks = [
        "requirements.lock",
        *["postgres.lock"] * (os.environ.get("SHELFTALK_POSTGRES") == "1"),
    ]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--no-deps"]
    listed = [f"--requirement={_HERE / name}" for name in locks]
    subprocess.run([*pip, *listed, f"--target={package}", *_FOR_LAMBDA.split()], check=True)
    services = (path for path in package.glob("botocore/data/*/") if path.name not in _AWS_SERVICES)
    for path in [*(path for pattern in _UNUSED for path in package.glob(pattern)), *services]:
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)


def _copy_own_files(package: Path) -> None:
    paths = (path for pattern in _OWN_FILES for path in _ROOT.glob(pattern))
    for path in (path for path in paths if path.is_file() and path.suffix != ".pyc"):
        (copy := package / path.relative_to(_ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _pack_models(package: Path) -> None:
    """Gzip the models. Weights have no repeats, so Huffman codes alone do best."""
    for path in [*package.glob("models/*.onnx"), *package.glob("models/*.npy")]:
        packer = zlib.compressobj(wbits=31, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
        packed = packer.compress(path.read_bytes()) + packer.flush()
        path.with_name(f"{path.name}.gz").write_bytes(packed)
        path.unlink()


def _compile(package: Path) -> None:
    """Put bytecode in place of the source. Only the runtime's own Python can make it."""
    python = shutil.which(os.environ.get("RUNTIME_PYTHON", "python3.13"))
    # A pyenv shim is found even where its version is not active.
    if python is None or subprocess.run([python, "-V"], capture_output=True).returncode:
        sys.stderr.write("No python3.13 here, so the package has no bytecode, and starts slowly.\n")
        return
    options = ["-q", "-b", "-o2", "-j0", "--invalidation-mode", "unchecked-hash"]
    subprocess.run([python, "-W", "ignore", "-m", "compileall", *options, package], check=True)
    for source in package.rglob("*.py"):
        if source.parent.name != "lambda":
            source.unlink()


if __name__ == "__main__":
    for step in (_install, _copy_own_files, _pack_models, _compile):
        step(Path(sys.argv[1]))
