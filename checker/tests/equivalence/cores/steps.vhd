-- SPEEDY's steps for the test cores. Index t of a state is the paper's bit t.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

package steps is
  subtype state is std_logic_vector(0 to 191);
  type states is array (natural range <>) of state;
  type numbers is array (natural range <>) of natural;

  constant SBOX : numbers(0 to 63) := (
     8,  0,  9,  3, 56, 16, 41, 19, 12, 13,  4,  7, 48,  1, 32, 35,
    26, 18, 24, 50, 62, 22, 44, 54, 28, 29, 20, 55, 52,  5, 36, 39,
     2,  6, 11, 15, 51, 23, 33, 21, 10, 27, 14, 31, 49, 17, 37, 53,
    34, 38, 42, 46, 58, 30, 40, 60, 43, 59, 47, 63, 57, 25, 45, 61);
  constant MIX : numbers := (0, 1, 5, 9, 15, 21, 26);
  constant UNMIX : numbers := (0, 4, 5, 6, 7, 10, 12, 14, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 28);
  constant PI : states(0 to 5) := (
    x"243f6a8885a308d3_13198a2e03707344_a4093822299f31d0",
    x"082efa98ec4e6c89_452821e638d01377_be5466cf34e90c6c",
    x"c0ac29b7c97c50dd_3f84d5b5b5470917_9216d5d98979fb1b",
    x"d1310ba698dfb5ac_2ffd72dbd01adfb7_b8e1afed6a267e96",
    x"ba7c9045f12c7f99_24a19947b3916cf7_0801f2e2858efc16",
    x"636920d871574e69_a458fea3f4933d7e_0d95748f728eb658");

  function inverse(table : numbers) return numbers;
  function substitute(x : state; table : numbers) return state;
  function shift(x : state; direction : integer) return state;
  function mix_with(x : state; offsets : numbers) return state;
  function schedule(key : state; rounds : natural) return states;
end package;

package body steps is
  function inverse(table : numbers) return numbers is
    variable result : numbers(table'range);
  begin
    for i in table'range loop
      result(table(i)) := i;
    end loop;
    return result;
  end function;

  function substitute(x : state; table : numbers) return state is
    variable y : state;
  begin
    for i in 0 to 31 loop
      y(6 * i to 6 * i + 5) :=
        std_logic_vector(to_unsigned(table(to_integer(unsigned(x(6 * i to 6 * i + 5)))), 6));
    end loop;
    return y;
  end function;

  function shift(x : state; direction : integer) return state is
    variable y : state;
  begin
    for t in y'range loop
      y(t) := x((t + direction * 6 * (t mod 6)) mod 192);
    end loop;
    return y;
  end function;

  function mix_with(x : state; offsets : numbers) return state is
    constant twice : std_logic_vector(0 to 383) := x & x;
    variable y : state := (others => '0');
  begin
    for a in offsets'range loop
      y := y xor twice(6 * offsets(a) to 6 * offsets(a) + 191);
    end loop;
    return y;
  end function;

  function schedule(key : state; rounds : natural) return states is
    variable keys : states(0 to rounds);
  begin
    keys(0) := key;
    for r in 1 to rounds loop
      for t in state'range loop
        keys(r)(t) := keys(r - 1)((7 * t + 1) mod 192);
      end loop;
    end loop;
    return keys;
  end function;
end package body;
