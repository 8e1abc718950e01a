// A ZIP archive. The browser's gzip gives both things that it needs: Deflate, and a CRC-32.

const [GZIP_HEADER, GZIP_TRAILER] = [10, 8];
const [LOCAL, CENTRAL, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const [VERSION, DEFLATE, NEW_YEAR_1980] = [20, 8, 33];

const short = (number) => Uint8Array.of(number, number >> 8);
const long = (number) => Uint8Array.of(number, number >> 8, number >> 16, number >> 24);

/** From pairs of an ASCII path and the pieces of its text. The page stays alive between pieces. */
export async function zip(files, type) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, pieces] of files) {
    const gzip = await gzipped(pieces);
    const content = gzip.slice(GZIP_HEADER, -GZIP_TRAILER);
    const [crc, size] = [gzip.slice(-GZIP_TRAILER, -4), gzip.slice(-4)];
    const header = [
      ...[VERSION, 0, DEFLATE, 0, NEW_YEAR_1980].map(short),
      ...[crc, long(content.size), size, short(path.length), short(0)],
    ];
    const entry = new Blob([long(LOCAL), ...header, path, content]);
    const unused = new Uint8Array(10); // the comment's length, the disk and the attributes
    directory.push(long(CENTRAL), short(VERSION), ...header, unused, long(offset), path);
    entries.push(entry);
    offset += entry.size;
  }
  const central = new Blob(directory);
  const counts = [0, 0, files.length, files.length].map(short);
  const end = [long(END), ...counts, long(central.size), long(offset), short(0)];
  return new Blob([...entries, central, ...end], { type });
}

async function gzipped(pieces) {
  const { readable, writable } = new CompressionStream("gzip");
  const [result, writer] = [new Response(readable).blob(), writable.getWriter()];
  for (const piece of pieces) {
    await writer.write(new TextEncoder().encode(piece));
    await new Promise((resolve) => setTimeout(resolve));
  }
  await writer.close();
  return result;
}
