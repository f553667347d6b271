// Every current browser has this, but older releases of TypeScript do not know it.
interface DecompressionStream extends GenericTransformStream {}
declare var DecompressionStream: { prototype: DecompressionStream; new (format: "deflate"): DecompressionStream };
