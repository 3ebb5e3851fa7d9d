# Reads RSpec's examples when its run is over. It adds no formatter, which would displace the default one.

module VouchReporter
  module ForRSpec
    STATUSES = { passed: "passed", failed: "failed", pending: "skipped" }.freeze
    SELECTING_OPTIONS = [
      :inclusion_filter, :exclusion_filter, :full_description, :pattern, :exclude_pattern, :default_path,
      :files_or_directories_to_run, :only_failures, :dry_run
    ].freeze

    # RSpec names an example without a description after the last matcher that it reached, which varies with the outcome.
    def self.name_of(example)
      metadata = example.metadata
      return example.full_description.strip unless metadata[:description_args].join.empty?
      "#{example.example_group.metadata[:full_description]} (line #{metadata[:line_number]})".strip
    end

    def self.record(run, configuration, world, folder, has_returned)
      examples = configuration.reporter.examples.select { |example| example.execution_result.status }
      examples.each do |example|
        metadata = example.metadata
        # A dry run calls every example passed.
        status = configuration.dry_run? ? "skipped" : STATUSES[example.execution_result.status]
        file = File.expand_path(metadata[:rerun_file_path] || metadata[:file_path], folder)
        run.test(name_of(example), status, file, metadata[:retry_attempts].to_i > 0)
      end
      has_broken = world.respond_to?(:non_example_failure) && world.non_example_failure
      run.failure if has_broken
      # After `exit` in an example, or a request to quit, RSpec still prints totals for those that it reached.
      run.finish if has_returned && (has_broken || examples.any?(&:exception) || !world.wants_to_quit)
    end
  end

  once_defined("RSpec::Core::Runner", [:run, :run_specs]) do |runner|
    wrap(runner, :run) do |original|
      VouchReporter.report("RSpec", ::RSpec::Core::Version::STRING) do |run|
        next original.call unless run
        folder = Dir.pwd
        VouchReporter.quietly { @configuration.backtrace_exclusion_patterns << /vouch_(reporter|rspec)\.rb/ }
        begin
          status = original.call
        ensure
          VouchReporter.quietly { ForRSpec.record(run, @configuration, @world, folder, !status.nil?) }
        end
      end
    end
  end

  # ~/.rspec and .rspec-local are no part of the snapshot, so they may not choose the examples.
  once_defined("RSpec::Core::ConfigurationOptions", [:configure]) do |options|
    [:global_options, :local_options].each do |source|
      wrap(options, source) do |original|
        next original.call if VouchReporter.current_run
        original.call.reject { |key, _| ForRSpec::SELECTING_OPTIONS.include?(key) }
      end
    end
  end
end
