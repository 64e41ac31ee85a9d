from pathlib import Path

import onnxruntime


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    # Every run has another length, so plans for one are of no use to the next.
    options.enable_mem_pattern = False
    # Threads spin between operators, which is fast, and must sleep between runs. On a busy
    # computer a long spin keeps the core from the very thread that it waits for.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "50")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # An aborted run is logged as an error.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
