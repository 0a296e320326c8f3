const LARGE_HEAP_BYTES = 64e6;

/**
 * V8 lets garbage grow to three times what is in use, which doubles the peak of a large review. The flag is not set
 * at the start, because bytecode fits only the flags that it was made under.
 */
export function collectSoonerOnceLarge(): void {
  const watch = setInterval(async () => {
    if (process.memoryUsage().heapUsed < LARGE_HEAP_BYTES) return;
    clearInterval(watch);
    (await import("node:v8")).setFlagsFromString("--heap-growing-percent=50");
  }, 1000).unref();
}
