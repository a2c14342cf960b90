declare module "fs-native-extensions" {
  /** Takes the operating system's exclusive lock on an open file. Returns false if another holds it. */
  export function tryLock(fd: number): boolean;
}
