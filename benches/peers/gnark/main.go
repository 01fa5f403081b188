// gnark as a peer: `peer-gnark CURVE FOLDER`, as ../worker.rs describes.
// Every wire is an input, so its solver only evaluates the constraints.
package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	bls12381 "github.com/consensys/gnark/constraint/bls12-381"
	bn254 "github.com/consensys/gnark/constraint/bn254"
	"github.com/consensys/gnark/logger"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// file is the rest of a file that the benchmark has just written.
type file []byte

func (f *file) take(length int) []byte {
	taken := (*f)[:length]
	*f = (*f)[length:]
	return taken
}

func (f *file) count() int {
	return int(binary.LittleEndian.Uint32(f.take(4)))
}

func (f *file) element() *big.Int {
	bytes := f.take(32)
	slices.Reverse(bytes)
	return new(big.Int).SetBytes(bytes)
}

func readConstraints(f file, system constraint.R1CS[constraint.U64]) {
	f.take(60)
	wires, public := f.count(), 1+f.count()+f.count()
	f.take(12)
	constraints := f.count()
	f.take(12)
	for wire := range wires {
		if wire < public {
			system.AddPublicVariable(fmt.Sprint(wire))
		} else {
			system.AddSecretVariable(fmt.Sprint(wire))
		}
	}
	row := func() (terms constraint.LinearExpression) {
		for range f.count() {
			wire := f.count()
			terms = append(terms, system.MakeTerm(system.FromInterface(f.element()), wire))
		}
		return terms
	}
	blueprint := system.AddBlueprint(&constraint.BlueprintGenericR1C{})
	for range constraints {
		system.AddR1C(constraint.R1C{L: row(), R: row(), O: row()}, blueprint)
	}
}

func readWitness(f file, system constraint.ConstraintSystem, curve ecc.ID) witness.Witness {
	const headerAndConstantWire = 76 + 32
	f.take(headerAndConstantWire)
	values := make(chan any, len(f)/32)
	for len(f) > 0 {
		values <- f.element()
	}
	close(values)
	full := must(witness.New(curve.ScalarField()))
	check(full.Fill(system.GetNbPublicVariables()-1, system.GetNbSecretVariables(), values))
	return full
}

func main() {
	logger.Disable()
	read := func(name string) file { return must(os.ReadFile(filepath.Join(os.Args[2], name))) }
	var system constraint.R1CS[constraint.U64] = bls12381.NewR1CS(0)
	curve := ecc.BLS12_381
	if os.Args[1] == "bn254" {
		system, curve = bn254.NewR1CS(0), ecc.BN254
	}
	readConstraints(read("circuit.r1cs"), system)
	full := readWitness(read("witness.wtns"), system, curve)
	provingKey, verifyingKey, err := groth16.Setup(system)
	check(err)

	// Garbage is collected between proofs, off the clock.
	debug.SetGCPercent(-1)
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		start := time.Now()
		proof := must(groth16.Prove(system, provingKey, full))
		elapsed := time.Since(start)
		check(groth16.Verify(proof, verifyingKey, must(full.Public())))
		runtime.GC()
		fmt.Println(elapsed.Seconds() * 1e3)
	}
}
