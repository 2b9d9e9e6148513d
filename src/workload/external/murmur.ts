const SEED = 0x9747b28c;
const MIX = 0x5bd1e995;

/** The partition that the Java client picks for a key: its MurmurHash2, made positive, modulo the partitions. */
function partitionOfKey(key: string, partitions: number): number {
  const bytes = Buffer.from(key);
  const whole = bytes.length & ~3;
  let hash = SEED ^ bytes.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(bytes.readInt32LE(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (whole < bytes.length) hash = Math.imul(hash ^ bytes.readUIntLE(whole, bytes.length - whole), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}

/** The partitions of the keys "0", "1" and so on, up to the first with which every partition has one. */
export function keysCovering(partitions: number): number[] {
  const homes: number[] = [];
  const covered = new Set<number>();
  while (covered.size < partitions) {
    const home = partitionOfKey(String(homes.length), partitions);
    homes.push(home);
    covered.add(home);
  }
  return homes;
}
