/** What a valid proof shows and what it does not, for someone who has never met one. */

import { counted } from "./amounts.ts";
import { isRedacted } from "./shape.ts";
import type { Given, Shown } from "./messages.ts";

export function summary({ claim, documents, passage }: Shown): string {
  if (claim.statement === "age") {
    const inside = passage ? "The text below is part of it." : "They disclose nothing of what is inside.";
    return `Whoever made this proof holds the key of this age file. ${inside}`;
  }
  if (passage)
    return "Whoever made this proof knows a key that turns part of this OpenSSL file into the text below.";
  if (documents.length === 0) {
    return "Whoever made this proof holds the key of this sealed file. They disclose nothing of what is inside.";
  }
  const subject =
    documents.length === 1
      ? "The document below is"
      : `The ${counted(documents.length, "document")} below are`;
  return `${subject} in this sealed file${documents.some(isRedacted) ? ", with the marked parts hidden" : ""}.`;
}

/** What hangs on the reader's own inputs, and the warning that an OpenSSL file needs. */
export function checks({ fresh, claim }: Shown, given: Given): [passed: boolean, text: string][] {
  const age = claim.hasChallenge
    ? "You gave no challenge, so the proof could be of any age. If you sent one, paste it above."
    : "The proof answers no challenge, so it could be of any age.";
  const lines: [boolean, string][] = [
    given.identity
      ? [true, "The file has the published identity that you gave."]
      : [
          false,
          "You gave no published identity, and anyone can seal a file. Paste it above, or compare it with the one under “What was checked”.",
        ],
    fresh ? [true, "The proof answers your challenge, so it was made after you chose that."] : [false, age],
  ];
  const unpinned =
    "An OpenSSL file does not commit to its key, and any key turns it into some bytes: the proof is worth as much as this text is meaningful.";
  return claim.statement === "openssl" ? [[false, unpinned], ...lines] : lines;
}

const WHO = "Who made the proof. Anyone who has the key can make one.";

export function meaning({ claim, documents, passage }: Shown): { proved: string[]; notProved: string[] } {
  if (claim.statement === "age") {
    return {
      proved: [
        "Whoever made the proof had the key of the age file. Its header fixes that key, so no other would do.",
        ...(passage ? ["Under that key, these bytes of the file read as shown."] : []),
      ],
      notProved: [
        "That any of its recipients can open the file, or that it is undamaged. Its Poly1305 tags are not checked, so age may refuse any part, even one that is shown.",
        passage
          ? "That the text is true, or who wrote it. What is hidden can reverse its sense."
          : "Anything about what is inside. It could be worthless.",
        "Who made the proof, or which recipient they are. Anyone who has the key can make one.",
      ],
    };
  }
  if (passage) {
    return {
      proved: ["Whoever made the proof knew a key under which these bytes of the file read as shown."],
      notProved: [
        "The passphrase, the rest of the file, or that its author made only one reading of these blocks.",
        "That the text is true, or who wrote it.",
        WHO,
      ],
    };
  }
  const key = "Whoever made the proof had the key of the sealed file.";
  if (documents.length === 0) {
    return { proved: [key], notProved: ["Anything about what is inside. It could be worthless.", WHO] };
  }
  return {
    proved: [
      key,
      "The sealed file holds exactly this text, names included, at these places. Nothing shown was added or changed after sealing.",
      "So if the file’s identity was published on some day, what is shown existed by that day.",
    ],
    notProved: [
      "That a document is genuine or true. A true disclosure of a forgery is still a forgery, and whoever sealed the file chose the names.",
      "That you see the whole story. What the gaps hide can reverse the sense of what is shown, and other documents may contradict it.",
      ...(documents.some(({ name, namedAsTextVersion }) => namedAsTextVersion || name === null)
        ? ["That a text version of a PDF or another file matches its original. The text is the sealer’s own."]
        : []),
      WHO,
    ],
  };
}
