// Small files of the kinds that the examples read.

/** A PDF with a page for each of `texts`, each padded by `padding` bytes. */
export function pdf(texts, padding = 0) {
  const kids = texts.map((_, index) => `${3 + index} 0 R`).join(" ");
  const font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${texts.length} /MediaBox [0 0 300 100] /Resources ${font} >>`,
    ...texts.map((_, index) => `<< /Type /Page /Parent 2 0 R /Contents ${3 + texts.length + index} 0 R >>`),
    ...texts
      .map((text) => `${" ".repeat(padding)}BT /F 12 Tf 20 50 Td (${text}) Tj ET`)
      .map((stream) => `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}

/** One triangle, 2 by 3 by 4. */
export const CORNERS = Buffer.from(new Float32Array([0, 0, 0, 2, 0, 0, 0, 3, 4]).buffer);

export const TEXT_STL = `solid wedge
facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 4\nendloop\nendfacet
endsolid wedge\n`;

export const BINARY_STL = Buffer.concat([
  Buffer.from("solid, but binary".padEnd(80)),
  Buffer.from([1, 0, 0, 0]),
  Buffer.alloc(12),
  CORNERS,
  Buffer.alloc(2),
]);

/** That triangle, unlit, with its corners at the URI `buffer` and its texture at `image`. */
export const gltf = (buffer, image, more) =>
  JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_materials_unlit"],
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "Sail", mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [
      {
        doubleSided: true,
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
        extensions: { KHR_materials_unlit: {} },
      },
    ],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [2, 3, 4] },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: buffer, byteLength: 36 }],
    ...more,
  });
