# isosim's estimate of the clock, 232.8 MHz. It is not a result of place and route.
create_clock -name clk -period 4.296 [get_ports clk_i]
