import { KeyproofError } from "./errors.ts";
import { type Curve, curveNamed, SCALAR_MODULUS } from "./field.ts";
import { type Integer, toFieldElement } from "./integers.ts";
import { type G1, type G2, PAIRINGS, readG1, readG2 } from "./points.ts";

/** A Groth16 proof, as in snarkjs's `proof.json`. */
export interface Proof {
  /** `groth16`. */
  protocol: string;
  /** `bn128` or `bls12381`. */
  curve: string;
  /** A, in G1. */
  pi_a: string[];
  /** B, in G2. */
  pi_b: string[][];
  /** C, in G1. */
  pi_c: string[];
}

/** A Groth16 verifying key, as in snarkjs's `verification_key.json`. */
export interface VerifyingKey {
  /** `groth16`. */
  protocol: string;
  /** `bn128` or `bls12381`. */
  curve: string;
  /** How many public signals the circuit has, outputs included. */
  nPublic: number;
  /** Alpha, in G1. */
  vk_alpha_1: string[];
  /** Beta, in G2. */
  vk_beta_2: string[][];
  /** Gamma, in G2. */
  vk_gamma_2: string[][];
  /** Delta, in G2. */
  vk_delta_2: string[][];
  /** A point of G1 for the constant, then one for each public signal. */
  IC: string[][];
}

interface ProofPoints {
  curve: Curve;
  a: G1;
  b: G2;
  c: G1;
}

interface KeyPoints {
  curve: Curve;
  alpha: G1;
  beta: G2;
  gamma: G2;
  delta: G2;
  ic: G1[];
}

function groth16Curve(json: Proof | VerifyingKey | undefined, name: string): Curve {
  if (json?.protocol !== "groth16") throw new KeyproofError(`${name} is not Groth16 in snarkjs's JSON form`);
  return curveNamed(json.curve);
}

export function readProof(proof: Proof): ProofPoints {
  const curve = groth16Curve(proof, "the proof");
  return {
    curve,
    a: readG1(curve, proof.pi_a, "pi_a"),
    b: readG2(curve, proof.pi_b, "pi_b"),
    c: readG1(curve, proof.pi_c, "pi_c"),
  };
}

/** Whether `point` is one of `others`, up to its sign. */
function isAmong(point: G2, others: G2[]): boolean {
  return others.some((other) => point.equals(other) || point.equals(other.negate()));
}

export function readVerifyingKey(key: VerifyingKey): KeyPoints {
  const curve = groth16Curve(key, "the verifying key");
  if (!Number.isSafeInteger(key.nPublic)) {
    throw new KeyproofError("the verifying key's nPublic must be a whole number, with no quotes");
  }
  if (!Array.isArray(key.IC) || key.IC.length !== key.nPublic + 1) {
    throw new KeyproofError("the verifying key's IC must have nPublic + 1 points");
  }
  const beta = readG2(curve, key.vk_beta_2, "vk_beta_2");
  const gamma = readG2(curve, key.vk_gamma_2, "vk_gamma_2");
  const delta = readG2(curve, key.vk_delta_2, "vk_delta_2");
  if (isAmong(delta, [gamma, PAIRINGS[curve].G2.Point.BASE])) {
    throw new KeyproofError(
      "the verifying key has no phase-2 contribution, so anyone can forge proofs: run `snarkjs zkey contribute`",
    );
  }
  if (isAmong(beta, [gamma, delta])) {
    throw new KeyproofError("the verifying key's beta is its gamma or delta, so anyone can forge proofs");
  }
  return {
    curve,
    alpha: readG1(curve, key.vk_alpha_1, "vk_alpha_1"),
    beta,
    gamma,
    delta,
    ic: key.IC.map((point, index) => readG1(curve, point, `IC[${index}]`)),
  };
}

export function readSignals(curve: Curve, signals: readonly Integer[]): bigint[] {
  if (!Array.isArray(signals)) throw new KeyproofError("the public signals are not a list");
  return signals.map((signal, index) =>
    toFieldElement(signal, SCALAR_MODULUS[curve], `public signal ${index}`),
  );
}

/**
 * Whether `proof` holds for `signals`. Compute the signals yourself, with {@link publicSignals}:
 * ones that came with the proof only say what the prover chose to prove. It needs no snarkjs.
 *
 * @throws KeyproofError for a malformed or degenerate key, point or signal.
 */
export function verify(verifyingKey: VerifyingKey, signals: readonly Integer[], proof: Proof): boolean {
  const { curve, alpha, beta, gamma, delta, ic } = readVerifyingKey(verifyingKey);
  const { curve: proofCurve, a, b, c } = readProof(proof);
  if (proofCurve !== curve) throw new KeyproofError(`the proof is on ${proofCurve} and the key on ${curve}`);
  const scalars = readSignals(curve, signals);
  if (scalars.length !== ic.length - 1) {
    throw new KeyproofError(`the key takes ${ic.length - 1} public signals, not ${scalars.length}`);
  }
  const inputs = scalars.reduce((sum, scalar, index) => sum.add(ic[index + 1].multiplyUnsafe(scalar)), ic[0]);
  const pairs = [
    { g1: a.negate(), g2: b },
    { g1: alpha, g2: beta },
    { g1: inputs, g2: gamma },
    { g1: c, g2: delta },
  ];
  const { pairingBatch, fields } = PAIRINGS[curve];
  return fields.Fp12.eql(pairingBatch(pairs.filter(({ g1 }) => !g1.is0())), fields.Fp12.ONE);
}
