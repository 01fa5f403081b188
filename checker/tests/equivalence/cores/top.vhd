-- Seven rounds between input and output registers: two rising edges, and no reset.
library ieee;
use ieee.std_logic_1164.all;

entity SPEEDY_Top is
  port (
    clk : in std_logic;
    Plaintext, Key : in std_logic_vector(191 downto 0);
    Ciphertext : out std_logic_vector(191 downto 0));
end entity;

architecture registered of SPEEDY_Top is
  component SPEEDY is
    generic (Rounds : integer);
    port (
      Plaintext, Key : in std_logic_vector(191 downto 0);
      Ciphertext : out std_logic_vector(191 downto 0));
  end component;

  signal held_plaintext, held_key, result : std_logic_vector(191 downto 0);
begin
  cipher : SPEEDY
    generic map (Rounds => 7)
    port map (Plaintext => held_plaintext, Key => held_key, Ciphertext => result);

  process (clk)
  begin
    if rising_edge(clk) then
      held_plaintext <= Plaintext;
      held_key <= Key;
      Ciphertext <= result;
    end if;
  end process;
end architecture;
