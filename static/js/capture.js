// An audio worklet that hands over 100 ms of 16 kHz, 16-bit samples at a time.

const RATE = 16000;

registerProcessor("capture", class extends AudioWorkletProcessor {
  samples = [];
  sum = 0;
  weight = 0;

  constructor() {
    super();
    this.port.onmessage = () => this.handOver(true);
  }

  handOver(last) {
    this.port.postMessage({ samples: Int16Array.from(this.samples), last });
    this.samples = [];
  }

  // Firefox can't feed a microphone into a context of another rate, so this averages down itself.
  process([[input]]) {
    for (const value of input ?? []) {
      for (let left = RATE / sampleRate; left > 0; ) {
        const taken = Math.min(left, 1 - this.weight);
        this.sum += value * taken;
        this.weight += taken;
        left -= taken;
        if (this.weight < 1 - 1e-9) continue;
        this.samples.push(Math.max(-1, Math.min(1, this.sum)) * 32767);
        this.sum = this.weight = 0;
      }
    }
    if (this.samples.length >= RATE / 10) this.handOver(false);
    return true;
  }
});
