package diff

import (
	"context"
	"slices"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
)

// A compiler takes as long for one case as for dozens, so its failures are shrunk together, in few
// rounds. Past the limits, a case is grouped as it is.
const (
	compilerWave    = 24
	compilerShrinks = 24
	compilerRounds  = 3
	// roundJobs is how many smaller cases a compiler is given in a round. It fits in one of Solcore's batches.
	roundJobs      = 60
	libraryShrinks = 400
)

// shrinkTogether replaces each divergence by a smallest one like it, a round at a time.
func (r *runner) shrinkTogether(ctx context.Context, wave []*Divergence) error {
	candidates := make([][]suite.Task, len(wave))
	for i, d := range wave {
		candidates[i] = r.smaller(d)
	}
	width := 1
	if r.info.Compiler {
		width = roundJobs / max(len(wave), 1)
	}
	for {
		var round []Job
		for i := range wave {
			round = append(round, r.advance(&wave[i], &candidates[i], width)...)
		}
		if len(round) == 0 || r.info.Compiler && r.rounds == compilerRounds {
			return nil
		}
		r.rounds++
		if err := r.try(ctx, round); err != nil {
			return err
		}
	}
}

// advance moves to the smallest candidate that diverges alike, as far as answers
// are known, and returns up to width candidates that need one.
func (r *runner) advance(d **Divergence, candidates *[]suite.Task, width int) (wanted []Job) {
	for len(*candidates) > len(wanted) && len(wanted) < width {
		i := len(wanted)
		job := r.mustJob((*candidates)[i])
		job.EncodeOnly = (*d).Check == CheckEncode
		found, tried := r.tried[job.attempt()]
		switch k := slices.IndexFunc(found, (*d).alike); {
		case !tried:
			wanted = append(wanted, job)
		case k < 0 || r.isOtherBug(found[k], *d):
			*candidates = slices.Delete(*candidates, i, i+1)
		default:
			*d, wanted = found[k], nil
			*candidates = r.smaller(*d)
		}
	}
	return wanted
}

// isOtherBug reports whether an edit has brought in a new symptom or a culprit that is already
// accounted for. Following it would turn this divergence into that one, and hide it.
func (r *runner) isOtherBug(edited, from *Divergence) bool {
	newLocus := len(edited.Loci) > 0 && !slices.Contains(from.Loci, edited.Loci[0]) && edited.scope() != atomScope
	newZeroSize := edited.Job.ZeroSize() && !from.Job.ZeroSize()
	isInOtherVariant := len(from.Variants) > 0 && !slices.Contains(edited.Variants, from.Variants[0])
	return newLocus || isInOtherVariant || newZeroSize || r.patterns.explain(edited) != nil
}

func (r *runner) smaller(d *Divergence) []suite.Task {
	if d.scope() == atomScope {
		return nil
	}
	task := d.Job.Task
	if task.Op == protocol.Resource {
		task.Operation = suite.Operation{}
	}
	return slices.DeleteFunc(r.suite.Smaller(task), func(t suite.Task) bool {
		// An atom that the case does not hold could only be another bug.
		isStranger := t.Type.Kind.IsAtom() && !d.caseTraits().hasAll([]string{t.Type.Signature()})
		return isStranger || !r.takes(t)
	})
}

// atomsMatter reports whether a shrunk case stops diverging when it gets other atoms. A compiler is not asked.
func (r *runner) atomsMatter(ctx context.Context, d *Divergence) bool {
	swapped := suite.Swapped(d.Job.Task)
	if r.info.Compiler || d.scope() != shapeScope || d.Job.ZeroSize() {
		return false
	}
	if !r.takes(swapped) || !r.suite.Fits(swapped) || r.outcome.Stopped != "" {
		return true
	}
	job := r.mustJob(swapped)
	if err := r.try(ctx, []Job{job}); err != nil {
		r.stop(ctx, err)
		return true
	}
	return !slices.ContainsFunc(r.tried[job.attempt()], d.alike)
}

// mustJob is for a task that is an edit of one that the model ran.
func (r *runner) mustJob(t suite.Task) Job {
	job, err := NewJob(r.suite, t)
	if err != nil {
		panic(err)
	}
	return job
}

type attempt struct {
	text       string
	op         protocol.Op
	encodeOnly bool
}

func (j Job) attempt() attempt { return attempt{j.String(), j.Op, j.EncodeOnly} }

func (r *runner) remember(job Job, found []*Divergence) {
	key := job.attempt()
	r.tried[key] = found
	key.encodeOnly = true
	r.tried[key] = found
}

// try runs cases for shrinking. They count for nothing in the report.
func (r *runner) try(ctx context.Context, round []Job) error {
	var jobs []Job
	asked := map[attempt]bool{}
	for _, job := range round {
		if key := job.attempt(); !asked[key] {
			asked[key], jobs = true, append(jobs, job)
		}
	}
	for len(jobs) > 0 {
		answers, err := r.run(ctx, jobs)
		if err != nil {
			return err
		}
		for i, answer := range answers {
			r.remember(jobs[i], divergences(jobs[i], answer, nil))
		}
		jobs = jobs[len(answers):]
	}
	return nil
}
