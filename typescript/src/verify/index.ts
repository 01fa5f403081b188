export { verify } from "./code.ts";
export type { Input } from "./input.ts";
export type {
  Cause,
  Claim,
  DisclosedDocument,
  Part,
  Progress,
  ReadOptions,
  Refusal,
  Valid,
  Verdict,
} from "./verdict.ts";
export type { VerifyOptions } from "./verify.ts";
