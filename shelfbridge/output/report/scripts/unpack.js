// The inverse of packing.py.

/** The facts of a packed element, and each of its tables as a list of rows. */
export async function unpack(element) {
  const stream = new Response(bytesOf(element.textContent)).body;
  const json = await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
  const { tables, ...facts } = json;
  for (const [name, columns] of Object.entries(tables)) facts[name] = rowsOf(columns);
  return facts;
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return bytes;
}

function rowsOf(columns) {
  const [first] = Object.values(columns);
  // Copies of one blank row share a shape, which keeps loops over them fast.
  const blank = Object.fromEntries(Object.keys(columns).map((name) => [name, null]));
  const rows = (first.codes ?? first.values).map(() => ({ ...blank }));
  for (const [name, { values, codes }] of Object.entries(columns)) {
    for (let n = 0; n < rows.length; n++) rows[n][name] = values[codes ? codes[n] : n];
  }
  return rows;
}
