/** Two fingers on the picture: moving them apart zooms, as the wheel does, and moving both drags with the middle button. */
class Pinch {
  #fingers = new Map();
  #isOn = false;

  /**
   * Takes every pointer event. Returns null for one that is no part of a pinch. Otherwise it lists what a mouse would
   * have done, each time with its `clientX`, `clientY`, `buttons` and `wheel`.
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
    const middle = { clientX: (first.clientX + second.clientX) / 2, clientY: (first.clientY + second.clientY) / 2 };
    // A notch of the wheel zooms by a quarter.
    const wheel = before > 0 && after > 0 ? Math.log(after / before) / Math.log(1.25) : 0;
    const moved = { ...middle, buttons: this.#fingers.size > 1 ? 4 : 0, wheel };
    // The first finger lets go of the button that it held.
    return wasOn ? [moved] : [{ ...moved, buttons: 0 }, moved];
  }

  get #spread() {
    const [first, second] = this.#fingers.values();
    return second ? Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) : 0;
  }
}
