# Adds a reporter to minitest after its plugins have set theirs up, so that none of them removes it.

module VouchReporter
  module ForMinitest
    def initialize(run)
      super()
      @run = run
      @folder = Dir.pwd
      @unfinished = 0
    end

    def prerecord(*)
      @unfinished += 1
    end

    def record(result)
      @unfinished -= 1
      VouchReporter.quietly do
        owner = result.respond_to?(:klass) ? result.klass : result.class.name
        status = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
        # A spec's number changes whenever one is added before it.
        @run.test("#{owner}##{result.name.to_s.sub(/\Atest_\d{4}_/, "")}", status, file_of(result))
      end
    end

    # minitest rescues an Interrupt, and then reports the tests so far as if they were all.
    def complete?
      @unfinished <= 0
    end

    private

    def file_of(result)
      path, = result.source_location if result.respond_to?(:source_location)
      File.expand_path(path, @folder) if path && path != "unknown"
    end
  end

  once_defined("Minitest", [:run, :autorun, :init_plugins]) do |minitest|
    reporter = nil
    unreported = nil

    wrap(minitest.singleton_class, :autorun) do |original|
      VouchReporter.expect_run("minitest")
      original.call
    end

    wrap(minitest.singleton_class, :init_plugins) do |original|
      result = original.call
      VouchReporter.quietly do
        next unless unreported
        reporter = Class.new(minitest::AbstractReporter) { include ForMinitest }.new(unreported)
        unreported = nil
        minitest.reporter << reporter
      end
      result
    end

    wrap(minitest.singleton_class, :run) do |original|
      VouchReporter.report("minitest", minitest::VERSION) do |run|
        unreported = run
        result = original.call
        run.finish if run && reporter && reporter.complete?
        result
      end
    end
  end
end
