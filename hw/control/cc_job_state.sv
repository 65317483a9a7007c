// Takes one context round its life: wiped, loaded, run, reported. The first error is the one
// that the job reports.
module cc_job_state
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
#(
    parameter int OWNER = 0
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input admission_t admission_i,
    input reply_t     reply_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic       stop_i,
    input status_t    status_i,
    input logic       settled_i,    // no result is on its way
    input logic       sent_i,
    input logic       wiped_i,

    output logic dirty_o,
    output logic free_o,
    output logic running_o,
    output logic done_o,

    output field_t      field_o,
    output status_t     status_o,
    output logic [31:0] cycles_o
);
  typedef enum logic [4:0] {
    DIRTY   = 5'b00001,
    FREE    = 5'b00010,
    LOADING = 5'b00100,
    RUNNING = 5'b01000,
    DONE    = 5'b10000
  } state_e;

  state_e state_q;
  logic loading;
  logic bad_field_q;  // apart from `status_o`, which a secret may decide

  assign {done_o, running_o, loading, free_o, dirty_o} = state_q;

  always_ff @(posedge clk_i) begin
    if (dirty_o && wiped_i) state_q <= FREE;
    if (admission_i.open[OWNER]) state_q <= LOADING;
    if (admission_i.close[OWNER])
      state_q <= !bad_field_q && admission_i.status == STATUS_OK ? RUNNING : DONE;
    if (running_o && stop_i && settled_i) state_q <= DONE;
    if (sent_i || rst_i) state_q <= DIRTY;

    if (reply_i.field_register[OWNER] && reply_i.field_word) field_o <= reply_i.field;
    if (reply_i.field_register[OWNER] && reply_i.field_status != STATUS_OK) bad_field_q <= 1'b1;

    if (status_o == STATUS_OK) begin
      if (admission_i.close[OWNER]) status_o <= admission_i.status;
      else if (reply_i.field_register[OWNER]) status_o <= reply_i.field_status;
      else status_o <= status_i;
    end
    if (loading || running_o) cycles_o <= cycles_o + 1'b1;

    if (dirty_o) begin
      {status_o, bad_field_q} <= {STATUS_OK, 1'b0};
      cycles_o <= 32'd1;  // the header's own
    end
  end
endmodule
