<?php

namespace VouchReporter;

use PHPUnit\Runner;

/** The extension for PHPUnit 9. A risky test, or one with a warning, has run and not failed. */
final class Hooks implements
    Runner\AfterTestFailureHook,
    Runner\AfterTestErrorHook,
    Runner\AfterSkippedTestHook,
    Runner\AfterIncompleteTestHook,
    Runner\AfterTestHook,
    Runner\AfterLastTestHook
{
    /** @var Run */
    public static $run;
    private $ownRun;
    private $status = 'passed';

    /** PHPUnit may back static properties up around each test, and restore copies of them. */
    public function __construct()
    {
        $this->ownRun = self::$run;
        self::$run = null;
    }

    public function executeAfterTestFailure(string $test, string $message, float $time): void
    {
        $this->status = 'failed';
    }

    public function executeAfterTestError(string $test, string $message, float $time): void
    {
        $this->status = 'failed';
    }

    public function executeAfterSkippedTest(string $test, string $message, float $time): void
    {
        $this->status = $this->status === 'failed' ? 'failed' : 'skipped';
    }

    public function executeAfterIncompleteTest(string $test, string $message, float $time): void
    {
        $this->executeAfterSkippedTest($test, $message, $time);
    }

    public function executeAfterTest(string $test, float $time): void
    {
        // The values of a data set follow its name. "Warning" stands in for a class that has no tests.
        $name = preg_replace('/^(\S+ with data set (?:#\d+|".*?")) \(.*/s', '$1', $test);
        $this->ownRun->test($name, $name === 'Warning' ? 'skipped' : $this->status);
        $this->status = 'passed';
    }

    public function executeAfterLastTest(): void
    {
        $this->ownRun->hasFinished = true;
    }
}
