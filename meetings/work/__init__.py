"""Recording a meeting, and turning its audio into a final transcript."""
