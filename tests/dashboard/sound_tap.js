// Put before a page's own scripts by the tests: records every sample sent to the sound device.
// `?device=RATE` in the address stands for a device of that rate.

if (globalThis.registerProcessor) {
  class Tap extends AudioWorkletProcessor {
    wasSilent = false;

    /** A silence, however long, is sent as one block. */
    process([channels]) {
      const isSilent = channels.every((row) => row.every((sample) => !sample));
      if (!isSilent) this.port.postMessage(channels);
      else if (!this.wasSilent) this.port.postMessage([new Float32Array(128)]);
      this.wasSilent = isSilent;
      return true;
    }
  }
  registerProcessor("tap", Tap);
} else {
  const blocks = [];
  const query = new URLSearchParams(location.search);
  globalThis.faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));

  globalThis.AudioContext = class extends AudioContext {
    constructor(options) {
      super({ sampleRate: Number(query.get("device") ?? 48000), ...options });
      const mix = new GainNode(this, { channelCount: 2, channelCountMode: "explicit" });
      mix.connect(this.destination);
      Object.defineProperty(this, "destination", { value: mix });
      this.tapping = this.audioWorklet.addModule("/sound_tap.js").then(() => {
        const tap = mix.connect(new AudioWorkletNode(this, "tap", { numberOfOutputs: 0 }));
        tap.port.onmessage = ({ data }) => {
          blocks.push(data);
          globalThis.isQuiet = data.length === 1;
          globalThis.hasSounded ||= !isQuiet;
        };
        // Keeps the tap running while nothing plays.
        const idle = new ConstantSourceNode(this, { offset: 0 });
        idle.connect(mix);
        idle.start();
        globalThis.tapped = this;
      });
    }

    /** So that the very first sample is recorded. */
    async resume() {
      await super.resume();
      await this.tapping;
    }
  };

  /** Since the last call: 32-bit floats in base64, in blocks of 128 for each ear by turns. */
  globalThis.takeRecording = () => {
    globalThis.hasSounded = false;
    const sounding = blocks.splice(0).flatMap((block) => [block[0], block.at(-1)]);
    const bytes = sounding.map((row) => String.fromCharCode(...new Uint8Array(row.buffer)));
    return btoa(bytes.join(""));
  };
}
