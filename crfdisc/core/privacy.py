"""Switching off the usage reports that onnxruntime and the Hugging Face client send by default."""

import os
import sys


def disable_telemetry() -> None:
    """Both libraries read their variable once, on import. Child processes inherit it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()
    if hub := sys.modules.get("huggingface_hub.constants"):
        vars(hub)["HF_HUB_DISABLE_TELEMETRY"] = True
