"""Speech in, text out."""

import os

# ONNX Runtime and the Hugging Face client report usage unless told not to before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
