/** Two fingers on the picture: moving them apart zooms, as the wheel does, and moving both drags with the middle button. */
class Pinch {
  #fingers = new Map();
  #isOn = false;

  /**
   * Takes every pointer event. Returns null for one that is no part of a pinch. Otherwise it returns what a mouse would
   * have done: its `clientX`, `clientY`, `buttons` and `wheel`.
   */
  follow({ type, pointerType, pointerId, clientX, clientY }) {
    if (pointerType !== "touch") return null;
    const before = this.#spread;
    if (type === "pointerdown" || this.#fingers.has(pointerId)) this.#fingers.set(pointerId, { clientX, clientY });
    const after = this.#spread;
    const [first, second = first] = this.#fingers.values();
    if (type === "pointerup" || type === "pointercancel") this.#fingers.delete(pointerId);
    // The finger that is left must not start a drag of its own.
    const wasOn = this.#isOn;
    this.#isOn = this.#fingers.size > (wasOn ? 0 : 1);
    if (!this.#isOn && !wasOn) return null;
    return {
      clientX: (first.clientX + second.clientX) / 2,
      clientY: (first.clientY + second.clientY) / 2,
      // The first event lets go of the button that one finger held.
      buttons: wasOn && this.#fingers.size > 1 ? 4 : 0,
      // A notch of the wheel zooms by a quarter.
      wheel: before > 0 && after > 0 ? Math.log(after / before) / Math.log(1.25) : 0,
    };
  }

  get #spread() {
    const [first, second] = this.#fingers.values();
    return second ? Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) : 0;
  }
}
