// The default module ids are hashes that take in this folder's path, so no two checkouts would build the same bundle.
module.exports = { optimization: { moduleIds: "natural", chunkIds: "natural" } };
