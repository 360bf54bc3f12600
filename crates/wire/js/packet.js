// Reads the packets that the Rust side writes: the length of a JSON head, the head, and then the arrays that it names.

const TYPES = {
  f32: Float32Array,
  f64: Float64Array,
  u64: BigUint64Array,
  u32: Uint32Array,
  u16: Uint16Array,
  u8: Uint8Array,
  i8: Int8Array,
};

/**
 * The head of a packet, with a view of each array in the place that names it.
 * @param {ArrayBuffer} buffer
 * @returns {any}
 */
export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const body = Math.ceil((4 + length) / 8) * 8;
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) => {
    if (!Array.isArray(value?.$array)) return value;
    const [type, start, count] = /** @type {[keyof typeof TYPES, number, number]} */ (value.$array);
    return new TYPES[type](buffer, body + start, count);
  });
}
