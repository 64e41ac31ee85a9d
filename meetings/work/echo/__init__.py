"""Takes the other side out of the microphone's audio, with the output's track as reference."""
