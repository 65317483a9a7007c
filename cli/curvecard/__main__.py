from curvecard.main import main

main(prog_name="curvecard")
