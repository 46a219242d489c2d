"""Running a network with onnxruntime."""

from typing import Any


def open_session(network: bytes) -> Any:
    """Load an ONNX file for one thread, so that each job keeps to its own core."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
