/** What `verify` answers. */

/** Why a proof was refused. A later release may add causes. */
export type Cause =
  | "false-proof"
  | "other-file"
  | "other-challenge"
  | "other-identity"
  | "damaged-file"
  | "not-a-proof"
  | "proof-cut-short"
  | "malformed-proof"
  | "no-file"
  | "file-cut-short"
  | "malformed-file"
  | "newer"
  | "needs-command"
  | "unreadable"
  | "failed";

/** What a proof says of itself. It holds only if the verdict is "valid". */
export interface Claim {
  /** Such as "disclosure", as the command names it. */
  statement: string;
  /** "vole", "halo2" or "groth16". */
  system: string;
  /** The cipher's name, or a circuit's digest. */
  cipher: string;
  /** The identity of the file that it is about, in hex, if it is about one. */
  identity: string | null;
  /** Whether it carries a challenge. That alone shows nothing about its age. */
  hasChallenge: boolean;
}

/** A run of disclosed bytes. */
export interface Part {
  /** The offset of the first. */
  start: number;
  /** The bytes. */
  bytes: Uint8Array;
}

/** A member that is disclosed, whole or in part. Its name and content may be any bytes. */
export interface DisclosedDocument {
  /** Its number in the sealed file, counted from 0. */
  member: number;
  /** Its name read as UTF-8, or null if any of that is hidden. Never use it as a path unchecked. */
  name: string | null;
  /** What is shown of its name, in order. */
  nameParts: Part[];
  /** The length of its whole name, in bytes. */
  nameLength: number;
  /** The length of its whole content, in bytes. */
  length: number;
  /** Which bytes of its content are shown, in order. `end` is excluded. */
  ranges: { start: number; end: number }[];
  /** Whether its name makes it the sealer's text version of a file. No proof ties it to that file. */
  namedAsTextVersion: boolean;
}

/** Narrows what `read` hands over. */
export interface ReadOptions {
  /** Only the document with this member number. */
  member?: number;
  /** At most this many bytes of each document. */
  limit?: number;
}

/** The proof holds, as when `keyproof verify` exits with 0. */
export interface Valid {
  /** Tells it from a refusal. */
  verdict: "valid";
  /** What is now proved. */
  claim: Claim;
  /** Whether it answers a challenge that you gave. If not, it could be any age. */
  fresh: boolean;
  /** What it discloses of a sealed file. */
  documents: DisclosedDocument[];
  /** What it discloses of an OpenSSL or age file. */
  passage: Part | null;
  /**
   * Hands over the documents' shown bytes in order, in flat memory. Whole members are read from the
   * file again, and it throws if that has changed, so keep nothing until it returns.
   */
  read: (take: (member: number, part: Part) => void, options?: ReadOptions) => void;
}

/** The proof is not valid, or could not be checked. */
export interface Refusal {
  /** "invalid" is the command's exit status 1, and "unchecked" its 2. */
  verdict: "invalid" | "unchecked";
  /** Why, for a program. */
  cause: Cause;
  /** Why, in the verifier's words, which may quote the proof. */
  detail: string;
  /** What the proof says, unproved, if it could be read that far. */
  claim: Claim | null;
  /** The identity of the file that was given, where it was compared with the proof's. */
  fileIdentity: string | null;
}

/** Look at `verdict` first. */
export type Verdict = Valid | Refusal;

/** How far the work has come. */
export interface Progress {
  /** What is being done, in the command's words. */
  stage: string;
  /** How much of the stage is done. */
  done: number;
  /** How much there is. A stage of one step cannot be measured. */
  total: number;
  /** What both are counted in. */
  unit: "bytes" | "steps";
}
