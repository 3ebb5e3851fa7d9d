export const PROBES = { pytest: ["python3", "-m", "pytest", "--version"] };
