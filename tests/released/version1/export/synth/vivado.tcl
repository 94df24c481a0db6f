# Out-of-context place and route: vivado -mode batch -source synth/vivado.tcl [-tclargs PART]
# isosim's own tests have no Vivado, so this script has not been run by them.
cd [file dirname [file dirname [file normalize [info script]]]]
set part [expr {$argc > 0 ? [lindex $argv 0] : "xc7vx690tffg1157-3"}]
file mkdir build
read_verilog -sv rtl/isosim_file_check.sv
read_verilog -sv rtl/isosim_host_port.sv
read_verilog -sv rtl/isosim_rom.sv
read_verilog -sv rtl/isosim_sequencer.sv
read_verilog -sv rtl/isosim_address_map.sv
read_verilog -sv rtl/isosim_chunk_adder.sv
read_verilog -sv rtl/isosim_adder_stages.sv
read_verilog -sv rtl/isosim_register_file.sv
read_verilog -sv rtl/isosim_adder.sv
read_verilog -sv rtl/isosim_element.sv
read_verilog -sv rtl/isosim_lane.sv
read_verilog -sv rtl/isosim_array.sv
read_verilog -sv rtl/isosim_multipliers.sv
read_verilog -sv rtl/isogeny_core.sv
read_xdc -mode out_of_context synth/clock.xdc
synth_design -top isogeny_core -part $part -mode out_of_context
opt_design
place_design
phys_opt_design
route_design
report_utilization -file build/utilization.txt
report_timing_summary -file build/timing.txt
