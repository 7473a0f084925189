// Clocks a unit, feeds it the commands of a recording and judges what it writes. It prints PASS, or ends with $fatal.
//   +recording=FILE   +stall=PERCENT (default 0)   +timeout=CYCLES (for one command; default 1000000)
module ascsim_replay_driver
  import ascsim_command_pkg::*;
  import ascsim_dpi_pkg::*;
  import ascsim_replay_pkg::*;
#(
    parameter string UNIT = ""  // or the start of its name
) (
    output logic     clk,
    output logic     rst_n,
    output logic     cmd_valid,
    input  logic     cmd_ready,
    output command_t cmd_data,
    input  logic     cmd_supported,
    input  logic     done
);
  chandle recording;
  int unsigned timeout = 1000000;
  int unsigned replayed = 0, unsupported = 0;

  // Inputs change while the clock is low, and outputs are read before it rises.
  task automatic tick();
    #1 clk = 1'b1;
    #1 clk = 1'b0;
  endtask

  function automatic void open_recording();
    string path, unit;
    if ($value$plusargs("recording=%s", path) == 0) $fatal(1, "give +recording=FILE, from `ascsim run --record`");
    if ($value$plusargs("stall=%d", stall_percent) != 0 && stall_percent > 99) $fatal(1, "keep +stall within 0..99");
    if ($value$plusargs("timeout=%d", timeout) != 0 && timeout == 0) $fatal(1, "give +timeout at least 1");
    if (ascsim_format_fingerprint() != FORMAT_FINGERPRINT) $fatal(1, "the command format has changed; rebuild this bench");
    recording = ascsim_recording_open(path);
    if (recording == null) $fatal(1, "%s", ascsim_error());
    unit = ascsim_recording_unit(recording);
    if (unit.substr(0, UNIT.len() - 1) != UNIT) $fatal(1, "%s holds %s commands, but this bench is for %s", path, unit, UNIT);
    memories = ascsim_recording_model(recording);
  endfunction

  // The recording and the C library are two references, and they must agree.
  function automatic void load_command();
    int outputs = ascsim_checked(ascsim_recording_load(recording));
    int space;
    longint unsigned address, bytes;
    chunk_t computed;
    origin = ascsim_recording_origin(recording);
    expected.delete();
    actual.delete();
    if (ascsim_execute(memories, cmd_data) < 0) fail(ascsim_error());
    for (int i = 0; i < outputs; i++) begin
      if (ascsim_recording_output(recording, i, space, address, bytes) < 0) fail(ascsim_error());
      for (longint unsigned at = 0; at < bytes; at++) begin
        place_t place = place_of(8'(space), address + at);
        int lane = int'(at % 64'(CHUNK_BYTES));
        if (lane == 0) begin
          computed = ascsim_get(memories, 8'(space), address + at, bytes - at < 64'(CHUNK_BYTES) ? 32'(bytes - at) : CHUNK_BYTES);
        end
        expected[place] = 8'(ascsim_recording_output_byte(recording, i, at));
        if (computed[8*lane+:8] != expected[place]) fail({"the C library differs from the recording at ", text_of(place)});
      end
    end
    if (ascsim_recording_load(recording) < 0) fail(ascsim_error());
  endfunction

  function automatic void judge();
    foreach (expected[place]) begin
      if (actual.exists(place) == 0) begin
        fail({"the RTL never writes ", text_of(place)});
      end else if (actual[place] != expected[place]) begin
        fail($sformatf("the RTL differs at %s: expected 0x%h, actual 0x%h", text_of(place), expected[place], actual[place]));
      end
    end
  endfunction

  task automatic run_command();
    logic finished = 1'b0;
    cmd_valid = 1'b1;
    for (int unsigned cycles = 0; !finished; cycles++) begin
      logic taken;
      if (cycles == timeout) fail($sformatf("the RTL hangs: done is still low after %0d cycles", timeout));
      #1 taken = cmd_ready;
      finished = done;
      tick();
      if (taken) cmd_valid = 1'b0;
    end
  endtask

  initial begin
    bit [COMMAND_BITS-1:0] command;
    int found;
    {clk, rst_n, cmd_valid} = '0;
    open_recording();
    repeat (16) tick();
    rst_n = 1'b1;
    found = ascsim_checked(ascsim_recording_next(recording, command));
    while (found != 0) begin
      cmd_data = command;
      load_command();
      tick();
      // The memories of this bench do not combine atomic writes.
      if (cmd_supported && command[MODE_ATOMIC_LSB+:8] == ATOMIC_NONE) begin
        run_command();
        judge();
        replayed++;
      end else begin
        unsupported++;
      end
      found = ascsim_checked(ascsim_recording_next(recording, command));
    end
    if (replayed == 0) $fatal(1, "FAIL: the RTL supports none of the %0d commands", unsupported);
    $display("PASS: %0d commands replayed, %0d unsupported", replayed, unsupported);
    ascsim_recording_close(recording);
    $finish;
  end
endmodule
