// @ts-check
// The shapes that checked modules share with the rest of the page.

/**
 * The server's description of a move.
 * @typedef {object} Note
 * @property {string} usi
 * @property {number} side
 * @property {string} [label]
 */

/**
 * What a record says of a move. The page hands any other member back to the server untouched.
 * @typedef {object} Remarks
 * @property {string} [comment]
 * @property {number} [time] The milliseconds spent on it.
 * @property {number} [clock] The milliseconds of main time left after it.
 */

/**
 * @typedef {object} MoveNode
 * @property {MoveNode} parent
 * @property {MoveNode[]} children
 * @property {Note} note
 * @property {Remarks} remarks
 * @property {number} ply
 * @property {() => MoveNode[]} path
 * @property {() => string[]} moves
 */

/** @typedef {{ variant: string, start: string, moves: string[] }} Question */

/**
 * @typedef {object} GameData
 * @property {string} variant
 * @property {"game" | "record" | "analysis"} kind
 * @property {string[]} players
 * @property {number[]} levels For each side, an engine's level or 0 for a person.
 * @property {{ main: number, increment: number, byoyomi: number } | null} clock In seconds.
 * @property {{ winner: number | null, reason: string } | null} ending
 * @property {MoveNode} end
 * @property {(node: MoveNode) => number} turnAt
 * @property {(node: MoveNode) => Question} question
 * @property {() => object} toJSON
 * @property {MoveNode} root
 * @property {(parent: MoveNode, note: Note) => MoveNode} add
 * @property {(parent: MoveNode, note: Note, remarks: Remarks, index?: number) => MoveNode} attach
 */

/**
 * @typedef {object} StageData
 * @property {GameData} game
 * @property {MoveNode} node
 * @property {{ sfen: string } | null} position
 * @property {boolean} flipped
 * @property {Variant} variant
 */

/** @typedef {{ name: string } & Record<"sides" | "files" | "ranks" | "hand" | "pile", string[]>} Variant */

/** @typedef {{ pieces: object, last: object | null, checkers: object[], turn: number }} Position */

export {};
