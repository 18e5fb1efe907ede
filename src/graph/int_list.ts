/** A list of 32-bit integers that grows. */
export class IntList {
  values: Int32Array = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.reserve(1);
    this.values[this.length++] = value;
  }

  pushAll(values: Int32Array): void {
    this.reserve(values.length);
    this.values.set(values, this.length);
    this.length += values.length;
  }

  /** Makes room for `count` more. It may replace `values`. */
  reserve(count: number): void {
    if (this.length + count <= this.values.length) return;
    const larger = new Int32Array(Math.max(this.length + count, this.length * 2));
    larger.set(this.values);
    this.values = larger;
  }

  toArray(): Int32Array {
    return this.values.subarray(0, this.length);
  }
}
