// Reads [format, text] pairs as JSON, and prints what ShogiHome's reader makes of each main line.
const tsshogi = require("tsshogi");

function read([format, text]) {
  const record = tsshogi[`import${format.toUpperCase()}`](text);
  if (record instanceof Error) return { error: record.message };
  const nodes = record.moves.slice(1);
  const played = nodes.filter((node) => node.move instanceof tsshogi.Move);
  return {
    start: record.initialPosition.sfen,
    moves: played.map((node) => node.move.usi),
    comments: played.map((node) => node.comment),
    ending: nodes.at(-1).move.type,
    mover: Number(nodes.at(-1).nextColor === tsshogi.Color.WHITE),
  };
}

console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(read)));
