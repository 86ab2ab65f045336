"""Reads requests that are newer than the SDK's model."""

from datetime import datetime
from functools import cache
from typing import Any

from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_model import Request, RequestEnvelope


class LenientSerializer(DefaultSerializer):
    """Reads an unknown type or enum value as None, where the SDK would fail the whole request.

    It overrides private methods, which is why the SDK's version is pinned. Looking classes up and
    guessing at date formats would otherwise take half of its time.
    """

    _DefaultSerializer__load_class_from_name = staticmethod(
        cache(DefaultSerializer()._DefaultSerializer__load_class_from_name)  # type: ignore[attr-defined]
    )

    def _DefaultSerializer__deserialize_datetime(self, payload: Any, _: type) -> datetime:  # noqa: N802
        return datetime.fromisoformat(payload)

    def _DefaultSerializer__deserialize_model(self, payload: Any, obj_type: Any) -> Any:  # noqa: N802
        strict = super()._DefaultSerializer__deserialize_model  # type: ignore[misc]
        try:
            return strict(payload, obj_type)
        except SerializationException:
            if obj_type is RequestEnvelope:
                raise
            if obj_type is not Request or not isinstance(payload, dict):
                return None
            # The signed endpoint still has to check an unknown request's time.
            request = strict(
                {"type": "LaunchRequest", "timestamp": payload.get("timestamp")}, Request
            )
            request.object_type = "Unknown"
            return request
