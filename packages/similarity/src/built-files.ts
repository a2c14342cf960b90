export const KERNEL_FILE = "similarity.wasm";
export const THREAD_FILE = "similarity-thread.js";
