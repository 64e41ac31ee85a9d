"""A made-up signal, and its features as Hugging Face's own code computes them for Parakeet.

To print the table again, run `python -P` on this file in an environment of its own that has
`torch`, `transformers` and `librosa`. The values below are from transformers 5.27.1.
"""

import numpy as np

# The frames at both ends reach past the audio.
FRAMES = [0, 1, 30, 55, 80, 98, 99]
BANDS = [0, 1, 10, 40, 80, 110, 127]
EXPECTED = [
    [5.26578, 5.23633, 1.71234, -0.05581, -0.75237, -1.27969, -1.27324],
    [3.11664, 3.63069, 3.09726, -1.44920, -1.22375, -0.95962, -1.18893],
    [-0.55009, -0.82974, -0.66793, -0.33805, -0.18416, -0.09424, 0.17869],
    [-1.11684, -1.20274, -1.43968, -2.07185, -2.37718, -2.48369, -3.04631],
    [0.85662, 0.67188, 0.58465, -0.58064, 0.43015, 0.66327, 0.67886],
    [0.28852, 0.51989, 0.71809, 0.91667, 0.43685, 0.37735, 0.61758],
    [0.92145, 0.99712, 0.08419, 1.04145, 0.61421, 0.69987, 0.85011],
]


def signal():
    """A rising tone in swelling noise, with a digital silence. It ends inside a frame."""
    seconds = np.arange(16_077) / 16_000
    # Unlike a Generator, a RandomState gives the same numbers in every version of NumPy.
    noise = np.random.RandomState(0).standard_normal(len(seconds)) * (0.001 + 0.02 * seconds)
    samples = noise + 0.3 * np.sin(2 * np.pi * (100 + 3500 * seconds) * seconds)
    samples[8000:9600] = 0
    return samples.astype(np.float32)


if __name__ == "__main__":
    from transformers import ParakeetFeatureExtractor

    found = ParakeetFeatureExtractor(feature_size=128)(signal(), sampling_rate=16_000)
    for row in np.asarray(found["input_features"][0])[np.ix_(FRAMES, BANDS)]:
        print(f"    [{', '.join(f'{value:.5f}' for value in row)}],")
