"""faster-whisper as it comes, behind the least socket there is: s16le in, text out."""

import socket
import sys

import numpy as np
from faster_whisper import WhisperModel

folder, threads, port = sys.argv[1:]
model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=int(threads))
with socket.create_server(("127.0.0.1", int(port))) as server:
    while True:
        with server.accept()[0] as client, client.makefile("rb") as incoming:
            if data := incoming.read():
                audio = np.frombuffer(data, "<i2").astype(np.float32) / 32768
                segments, _ = model.transcribe(audio, language="en", beam_size=5)
                client.sendall("".join(segment.text for segment in segments).encode())
