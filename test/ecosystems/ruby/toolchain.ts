export const PROBES = {
  ruby: [
    "ruby",
    "-e",
    'require "rspec/core"; require "minitest"; require "test/unit/version"; require "rake"; require "bundler"',
  ],
};
