// What the parts of the replay bench share: the memories, and the bytes that the current command must write.
package ascsim_replay_pkg;
  import ascsim_dpi_pkg::*;

  typedef longint unsigned place_t;  // the memory in the top byte, above the address

  chandle memories;
  string origin;
  int unsigned stall_percent = 0;
  byte unsigned expected[place_t];
  byte unsigned actual[place_t];

  function automatic place_t place_of(input logic [7:0] space, input longint unsigned address);
    return {space, 56'b0} | address;
  endfunction

  function automatic logic stalls();
    return $urandom % 100 < stall_percent;
  endfunction

  function automatic void fail(input string problem);
    $fatal(1, "FAIL: %s: %s", origin, problem);
  endfunction

  function automatic string text_of(input place_t place);
    return $sformatf("memory %0d, address 0x%0h", place[63:56], place[55:0]);
  endfunction

  function automatic void check_burst(input logic [47:0] address, input logic [7:0] length, input logic [2:0] size,
                                      input logic [1:0] kind);
    if (kind != 2'b01) fail("this bench takes only INCR bursts");
    if (((address >> size) + 48'(length)) << size >> 12 != address >> 12) fail("a burst crosses a 4 KiB boundary");
  endfunction

  // One word that the unit writes, at an aligned address.
  function automatic void write_word(input logic [7:0] space, input longint unsigned address, input chunk_t data,
                                     input bit [CHUNK_BYTES-1:0] strobe, input int unsigned bytes);
    chunk_t merged = ascsim_get(memories, space, address, bytes);
    for (int unsigned i = 0; i < bytes; i++) begin
      place_t place = place_of(space, address + 64'(i));
      if (strobe[i]) begin
        if (expected.exists(place) == 0) fail({"the RTL writes outside the command's footprint, at ", text_of(place)});
        actual[place]  = data[8*i+:8];
        merged[8*i+:8] = data[8*i+:8];
      end
    end
    ascsim_put(memories, space, address, merged, bytes);
  endfunction
endpackage
