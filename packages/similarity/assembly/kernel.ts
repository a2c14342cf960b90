// The inner loops of the bounded scan, in AssemblyScript. The caller owns the memory and passes addresses.
export { dot, quantize } from "./floats";
export { multiply, pack, sift, writeBiases } from "./tiles";
