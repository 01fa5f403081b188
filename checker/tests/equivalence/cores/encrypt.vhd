-- A combinational core with the ports and the generic of the SPEEDY designers' own.
library ieee;
use ieee.std_logic_1164.all;
use work.steps.all;

entity SPEEDY is
  generic (Rounds : integer := 6);
  port (
    Plaintext, Key : in std_logic_vector(191 downto 0);
    Ciphertext : out std_logic_vector(191 downto 0));
end entity;

architecture behaviour of SPEEDY is
begin
  process (Plaintext, Key)
    variable keys : states(0 to Rounds);
    variable x : state;
  begin
    keys := schedule(Key, Rounds);
    x := Plaintext;
    for r in 0 to Rounds - 1 loop
      x := substitute(shift(substitute(x xor keys(r), SBOX), 1), SBOX);
      if r < Rounds - 1 then
        x := mix_with(shift(x, 1), MIX) xor PI(r);
      end if;
    end loop;
    Ciphertext <= x xor keys(Rounds);
  end process;
end architecture;
