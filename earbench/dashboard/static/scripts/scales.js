// The scales on which listeners vote, and what a mean on each is called.

export const SCALES = {
  acr: { label: "ACR", mean: "MOS", bounds: [1, 5], decimals: 2 },
  dcr: { label: "DCR", mean: "DMOS", bounds: [1, 5], decimals: 2 },
  ccr: { label: "CCR", mean: "CMOS", bounds: [-3, 3], decimals: 2 },
  ovrl: { label: "P.835 OVRL", mean: "OVRL", bounds: [1, 5], decimals: 2 },
  sig: { label: "P.835 SIG", mean: "SIG", bounds: [1, 5], decimals: 2 },
  bak: { label: "P.835 BAK", mean: "BAK", bounds: [1, 5], decimals: 2 },
  mushra: { label: "MUSHRA", mean: "MUSHRA", bounds: [0, 100], decimals: 1 },
};
