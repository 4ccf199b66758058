import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // The files are joined into one module, and use each other's names. tsc knows those names, and checks them.
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-var": "error",
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
];
