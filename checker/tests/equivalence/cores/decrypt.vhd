-- The inverse of encrypt.vhd, under the same name, as the SPEEDY designers have it.
library ieee;
use ieee.std_logic_1164.all;
use work.steps.all;

entity SPEEDY is
  generic (Rounds : integer := 6);
  port (
    Ciphertext, Key : in std_logic_vector(191 downto 0);
    Plaintext : out std_logic_vector(191 downto 0));
end entity;

architecture behaviour of SPEEDY is
  constant UNBOX : numbers(0 to 63) := inverse(SBOX);
begin
  process (Ciphertext, Key)
    variable keys : states(0 to Rounds);
    variable x : state;
  begin
    keys := schedule(Key, Rounds);
    x := Ciphertext xor keys(Rounds);
    for r in Rounds - 1 downto 0 loop
      if r < Rounds - 1 then
        x := shift(mix_with(x xor PI(r), UNMIX), -1);
      end if;
      x := substitute(shift(substitute(x, UNBOX), -1), UNBOX) xor keys(r);
    end loop;
    Plaintext <= x;
  end process;
end architecture;
