// Stops a simulation whose memory file is missing or short, of which $readmemh only warns.
//
// Quartus does not define SYNTHESIS, so code that is only simulated also has the comments below.
module isosim_file_check #(
    parameter FILE = "",
    parameter int WIDTH = 1,
    parameter int WORDS = 1
);
`ifndef SYNTHESIS
  // synthesis translate_off
  integer file, count;
  logic [WIDTH-1:0] unused_word;

  initial begin
    file = $fopen(FILE, "r");
    if (file == 0) $fatal(1, "FAIL: cannot open the memory file %0s", FILE);
    count = 0;
    while ($fscanf(file, "%h", unused_word) == 1) count = count + 1;
    if (count != WORDS) $fatal(1, "FAIL: %0s has %0d words, not %0d", FILE, count, WORDS);
    $fclose(file);
  end
  // synthesis translate_on
`endif
endmodule
