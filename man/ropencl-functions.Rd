% Written by tools/function-table.R.
\name{ropencl-functions}
\alias{ropencl-functions}
\title{Which of R's functions run where}
\description{
For each function that ropencl has a form of: what it does with a \link{cl_array}, whether
\link{cl_function} compiles it, and whether \link{cl_grad} goes through it.
\itemize{
\item \strong{array}: the work is on the device, and so is the result.
\item \strong{R value}: the work is on the device, and the result is downloaded.
\item \strong{host}: the values are downloaded, and R does the work.
\item \strong{partly}: some arguments have no derivative, such as a count.
\item An empty cell means that the question does not arise, as for syntax, draws and names, or for
the gradient of what gives no reals.
}
Any other function runs on the host, and is not compiled. A row is for the usual call. The pages
\link{array-functions}, \link{array-algebra}, \link{array-distributions}, \link{array-data},
\link{array-signals} and \link{array-complex} have the arguments that differ.
}
\section{Functions}{
\tabular{llll}{
\strong{Function} \tab \strong{On arrays} \tab \strong{Compiled} \tab \strong{Gradient} \cr
\code{!} \tab array \tab yes \tab  \cr
\code{!=} \tab array \tab yes \tab  \cr
\code{$} \tab  \tab yes \tab  \cr
\code{$<-} \tab  \tab yes \tab  \cr
\code{\%\%} \tab array \tab yes \tab yes \cr
\code{\%*\%} \tab array \tab yes \tab yes \cr
\code{\%/\%} \tab array \tab yes \tab yes \cr
\code{\%in\%} \tab array \tab yes \tab  \cr
\code{\%o\%} \tab host \tab yes \tab yes \cr
\code{\%x\%} \tab array \tab yes \tab yes \cr
\code{&} \tab array \tab yes \tab  \cr
\code{&&} \tab host \tab yes \tab  \cr
\code{*} \tab array \tab yes \tab yes \cr
\code{+} \tab array \tab yes \tab yes \cr
\code{-} \tab array \tab yes \tab yes \cr
\code{/} \tab array \tab yes \tab yes \cr
\code{:} \tab host \tab yes \tab no \cr
\code{::} \tab  \tab yes \tab  \cr
\code{:::} \tab  \tab yes \tab  \cr
\code{<} \tab array \tab yes \tab  \cr
\code{<-} \tab  \tab yes \tab  \cr
\code{<<-} \tab  \tab yes \tab  \cr
\code{<=} \tab array \tab yes \tab  \cr
\code{=} \tab  \tab yes \tab  \cr
\code{==} \tab array \tab yes \tab  \cr
\code{>} \tab array \tab yes \tab  \cr
\code{>=} \tab array \tab yes \tab  \cr
\code{[} \tab array \tab yes \tab yes \cr
\code{[<-} \tab array \tab yes \tab yes \cr
\code{[[} \tab R value \tab yes \tab yes \cr
\code{[[<-} \tab array \tab yes \tab yes \cr
\code{^} \tab array \tab yes \tab yes \cr
\code{abs} \tab array \tab yes \tab yes \cr
\code{acf} \tab R value \tab no \tab no \cr
\code{acos} \tab array \tab yes \tab yes \cr
\code{acosh} \tab array \tab yes \tab yes \cr
\code{all} \tab R value \tab yes \tab  \cr
\code{all.equal} \tab host \tab yes \tab  \cr
\code{any} \tab R value \tab yes \tab  \cr
\code{anyDuplicated} \tab R value \tab no \tab  \cr
\code{anyNA} \tab R value \tab yes \tab  \cr
\code{aperm} \tab array \tab yes \tab yes \cr
\code{append} \tab array \tab yes \tab yes \cr
\code{apply} \tab R value \tab yes \tab yes \cr
\code{approx} \tab host \tab yes \tab no \cr
\code{approxfun} \tab host \tab yes \tab  \cr
\code{Arg} \tab array \tab yes \tab yes \cr
\code{array} \tab host \tab yes \tab yes \cr
\code{as.array} \tab host \tab no \tab yes \cr
\code{as.character} \tab host \tab no \tab  \cr
\code{as.complex} \tab host \tab yes \tab yes \cr
\code{as.data.frame} \tab host \tab no \tab no \cr
\code{as.double} \tab host \tab yes \tab yes \cr
\code{as.integer} \tab host \tab yes \tab  \cr
\code{as.list} \tab host \tab yes \tab yes \cr
\code{as.logical} \tab host \tab yes \tab  \cr
\code{as.matrix} \tab host \tab yes \tab yes \cr
\code{as.numeric} \tab host \tab yes \tab yes \cr
\code{as.raw} \tab host \tab no \tab  \cr
\code{as.vector} \tab host \tab yes \tab yes \cr
\code{asin} \tab array \tab yes \tab yes \cr
\code{asinh} \tab array \tab yes \tab yes \cr
\code{atan} \tab array \tab yes \tab yes \cr
\code{atan2} \tab array \tab yes \tab yes \cr
\code{atanh} \tab array \tab yes \tab yes \cr
\code{ave} \tab array \tab yes \tab yes \cr
\code{backsolve} \tab array \tab yes \tab yes \cr
\code{besselI} \tab array \tab yes \tab partly \cr
\code{besselK} \tab array \tab yes \tab partly \cr
\code{beta} \tab array \tab yes \tab yes \cr
\code{bitwAnd} \tab array \tab yes \tab  \cr
\code{bitwNot} \tab array \tab yes \tab  \cr
\code{bitwOr} \tab array \tab yes \tab  \cr
\code{bitwShiftL} \tab array \tab yes \tab  \cr
\code{bitwShiftR} \tab array \tab yes \tab  \cr
\code{bitwXor} \tab array \tab yes \tab  \cr
\code{break} \tab  \tab yes \tab  \cr
\code{c} \tab array \tab yes \tab yes \cr
\code{cbind} \tab array \tab yes \tab yes \cr
\code{ccf} \tab R value \tab no \tab no \cr
\code{ceiling} \tab array \tab yes \tab yes \cr
\code{chol} \tab array \tab yes \tab yes \cr
\code{chol2inv} \tab array \tab yes \tab yes \cr
\code{choose} \tab array \tab yes \tab partly \cr
\code{class} \tab R value \tab no \tab  \cr
\code{col} \tab R value \tab yes \tab  \cr
\code{colMeans} \tab array \tab yes \tab yes \cr
\code{colnames} \tab  \tab yes \tab  \cr
\code{colnames<-} \tab array \tab yes \tab yes \cr
\code{colSums} \tab array \tab yes \tab yes \cr
\code{complete.cases} \tab array \tab yes \tab  \cr
\code{complex} \tab array \tab yes \tab yes \cr
\code{Conj} \tab array \tab yes \tab yes \cr
\code{convolve} \tab array \tab no \tab yes \cr
\code{cor} \tab array \tab yes \tab yes \cr
\code{cos} \tab array \tab yes \tab yes \cr
\code{cosh} \tab array \tab yes \tab yes \cr
\code{cospi} \tab array \tab yes \tab yes \cr
\code{cov} \tab array \tab yes \tab yes \cr
\code{cov.wt} \tab R value \tab no \tab no \cr
\code{cov2cor} \tab array \tab no \tab yes \cr
\code{crossprod} \tab array \tab yes \tab yes \cr
\code{cummax} \tab array \tab yes \tab yes \cr
\code{cummin} \tab array \tab yes \tab yes \cr
\code{cumprod} \tab array \tab yes \tab yes \cr
\code{cumsum} \tab array \tab yes \tab yes \cr
\code{cut} \tab R value \tab no \tab  \cr
\code{dbeta} \tab array \tab yes \tab yes \cr
\code{dbinom} \tab array \tab yes \tab partly \cr
\code{dcauchy} \tab array \tab yes \tab yes \cr
\code{dchisq} \tab array \tab yes \tab yes \cr
\code{density} \tab R value \tab no \tab no \cr
\code{det} \tab R value \tab yes \tab yes \cr
\code{determinant} \tab R value \tab yes \tab yes \cr
\code{dexp} \tab array \tab yes \tab yes \cr
\code{df} \tab array \tab yes \tab yes \cr
\code{dgamma} \tab array \tab yes \tab yes \cr
\code{dgeom} \tab array \tab yes \tab partly \cr
\code{dhyper} \tab array \tab yes \tab no \cr
\code{diag} \tab array \tab yes \tab yes \cr
\code{diag<-} \tab array \tab yes \tab yes \cr
\code{diff} \tab array \tab yes \tab yes \cr
\code{digamma} \tab array \tab yes \tab yes \cr
\code{dim} \tab R value \tab yes \tab  \cr
\code{dim<-} \tab array \tab yes \tab yes \cr
\code{dimnames} \tab  \tab yes \tab  \cr
\code{dimnames<-} \tab array \tab yes \tab yes \cr
\code{dist} \tab R value \tab no \tab yes \cr
\code{dlnorm} \tab array \tab yes \tab yes \cr
\code{dlogis} \tab array \tab yes \tab yes \cr
\code{dmultinom} \tab  \tab no \tab  \cr
\code{dnbinom} \tab array \tab yes \tab partly \cr
\code{dnorm} \tab array \tab yes \tab yes \cr
\code{do.call} \tab  \tab yes \tab  \cr
\code{double} \tab  \tab yes \tab  \cr
\code{dpois} \tab array \tab yes \tab partly \cr
\code{drop} \tab array \tab yes \tab yes \cr
\code{dt} \tab array \tab yes \tab yes \cr
\code{dunif} \tab array \tab yes \tab yes \cr
\code{duplicated} \tab array \tab yes \tab  \cr
\code{dweibull} \tab array \tab yes \tab yes \cr
\code{ecdf} \tab R value \tab yes \tab  \cr
\code{eigen} \tab array \tab yes \tab yes \cr
\code{embed} \tab host \tab no \tab yes \cr
\code{exp} \tab array \tab yes \tab yes \cr
\code{expm1} \tab array \tab yes \tab yes \cr
\code{factorial} \tab array \tab yes \tab yes \cr
\code{fft} \tab array \tab no \tab yes \cr
\code{Filter} \tab  \tab yes \tab  \cr
\code{findInterval} \tab array \tab yes \tab  \cr
\code{floor} \tab array \tab yes \tab yes \cr
\code{for} \tab  \tab yes \tab  \cr
\code{force} \tab array \tab yes \tab yes \cr
\code{format} \tab host \tab no \tab  \cr
\code{forwardsolve} \tab array \tab yes \tab yes \cr
\code{gamma} \tab array \tab yes \tab yes \cr
\code{head} \tab array \tab yes \tab yes \cr
\code{hist} \tab R value \tab no \tab no \cr
\code{I} \tab host \tab no \tab no \cr
\code{identical} \tab R value \tab yes \tab  \cr
\code{identity} \tab array \tab yes \tab yes \cr
\code{if} \tab  \tab yes \tab  \cr
\code{ifelse} \tab array \tab yes \tab yes \cr
\code{Im} \tab array \tab yes \tab yes \cr
\code{inherits} \tab  \tab no \tab  \cr
\code{integer} \tab  \tab yes \tab  \cr
\code{integrate} \tab  \tab yes \tab  \cr
\code{intersect} \tab host \tab yes \tab no \cr
\code{invisible} \tab array \tab yes \tab yes \cr
\code{IQR} \tab R value \tab yes \tab yes \cr
\code{is.array} \tab R value \tab yes \tab  \cr
\code{is.character} \tab R value \tab yes \tab  \cr
\code{is.complex} \tab R value \tab yes \tab  \cr
\code{is.data.frame} \tab R value \tab yes \tab  \cr
\code{is.double} \tab R value \tab yes \tab  \cr
\code{is.element} \tab host \tab yes \tab  \cr
\code{is.factor} \tab R value \tab yes \tab  \cr
\code{is.finite} \tab array \tab yes \tab  \cr
\code{is.function} \tab R value \tab yes \tab  \cr
\code{is.infinite} \tab array \tab yes \tab  \cr
\code{is.integer} \tab R value \tab yes \tab  \cr
\code{is.list} \tab R value \tab yes \tab  \cr
\code{is.logical} \tab R value \tab yes \tab  \cr
\code{is.matrix} \tab R value \tab yes \tab  \cr
\code{is.na} \tab array \tab yes \tab  \cr
\code{is.nan} \tab array \tab yes \tab  \cr
\code{is.null} \tab R value \tab yes \tab  \cr
\code{is.numeric} \tab R value \tab yes \tab  \cr
\code{is.object} \tab R value \tab no \tab  \cr
\code{is.unsorted} \tab host \tab yes \tab  \cr
\code{is.vector} \tab R value \tab no \tab  \cr
\code{isFALSE} \tab R value \tab yes \tab  \cr
\code{isTRUE} \tab R value \tab yes \tab  \cr
\code{kernapply} \tab array \tab no \tab yes \cr
\code{kronecker} \tab array \tab yes \tab yes \cr
\code{lapply} \tab  \tab yes \tab  \cr
\code{lbeta} \tab array \tab yes \tab yes \cr
\code{lchoose} \tab array \tab yes \tab partly \cr
\code{length} \tab R value \tab yes \tab  \cr
\code{length<-} \tab array \tab yes \tab yes \cr
\code{lengths} \tab array \tab no \tab  \cr
\code{levels} \tab  \tab yes \tab  \cr
\code{lfactorial} \tab array \tab yes \tab yes \cr
\code{lgamma} \tab array \tab yes \tab yes \cr
\code{list} \tab R value \tab yes \tab yes \cr
\code{local} \tab  \tab yes \tab  \cr
\code{log} \tab array \tab yes \tab yes \cr
\code{log10} \tab array \tab yes \tab yes \cr
\code{log1p} \tab array \tab yes \tab yes \cr
\code{log2} \tab array \tab yes \tab yes \cr
\code{logb} \tab array \tab yes \tab yes \cr
\code{logical} \tab  \tab yes \tab  \cr
\code{lower.tri} \tab host \tab yes \tab  \cr
\code{mad} \tab R value \tab yes \tab yes \cr
\code{mahalanobis} \tab R value \tab yes \tab yes \cr
\code{Map} \tab  \tab yes \tab  \cr
\code{mapply} \tab  \tab yes \tab  \cr
\code{margin.table} \tab array \tab no \tab yes \cr
\code{marginSums} \tab array \tab no \tab yes \cr
\code{match} \tab array \tab yes \tab  \cr
\code{match.arg} \tab  \tab yes \tab  \cr
\code{match.fun} \tab  \tab yes \tab  \cr
\code{matrix} \tab host \tab yes \tab yes \cr
\code{max} \tab R value \tab yes \tab yes \cr
\code{max.col} \tab R value \tab no \tab  \cr
\code{mean} \tab R value \tab yes \tab yes \cr
\code{median} \tab R value \tab yes \tab yes \cr
\code{min} \tab R value \tab yes \tab yes \cr
\code{missing} \tab  \tab yes \tab  \cr
\code{Mod} \tab array \tab yes \tab yes \cr
\code{modifyList} \tab  \tab yes \tab  \cr
\code{mvfft} \tab array \tab no \tab yes \cr
\code{na.exclude} \tab array \tab no \tab yes \cr
\code{na.omit} \tab array \tab yes \tab yes \cr
\code{names} \tab  \tab yes \tab  \cr
\code{names<-} \tab array \tab yes \tab yes \cr
\code{NCOL} \tab R value \tab yes \tab  \cr
\code{ncol} \tab R value \tab yes \tab  \cr
\code{next} \tab  \tab yes \tab  \cr
\code{nlevels} \tab R value \tab yes \tab  \cr
\code{noquote} \tab host \tab no \tab no \cr
\code{norm} \tab R value \tab yes \tab yes \cr
\code{NROW} \tab R value \tab yes \tab  \cr
\code{nrow} \tab R value \tab yes \tab  \cr
\code{numeric} \tab  \tab yes \tab  \cr
\code{optim} \tab  \tab yes \tab  \cr
\code{optimise} \tab  \tab yes \tab  \cr
\code{optimize} \tab  \tab yes \tab  \cr
\code{order} \tab R value \tab yes \tab  \cr
\code{outer} \tab array \tab yes \tab yes \cr
\code{p.adjust} \tab R value \tab no \tab no \cr
\code{pacf} \tab R value \tab no \tab no \cr
\code{pbeta} \tab array \tab yes \tab yes \cr
\code{pbinom} \tab array \tab yes \tab partly \cr
\code{pcauchy} \tab array \tab yes \tab yes \cr
\code{pchisq} \tab array \tab yes \tab yes \cr
\code{pexp} \tab array \tab yes \tab yes \cr
\code{pf} \tab array \tab yes \tab partly \cr
\code{pgamma} \tab array \tab yes \tab yes \cr
\code{pgeom} \tab array \tab yes \tab partly \cr
\code{phyper} \tab array \tab yes \tab no \cr
\code{plnorm} \tab array \tab yes \tab yes \cr
\code{plogis} \tab array \tab yes \tab yes \cr
\code{pmax} \tab array \tab yes \tab yes \cr
\code{pmin} \tab array \tab yes \tab yes \cr
\code{pnbinom} \tab array \tab yes \tab partly \cr
\code{pnorm} \tab array \tab yes \tab yes \cr
\code{PP.test} \tab  \tab no \tab  \cr
\code{ppois} \tab array \tab yes \tab partly \cr
\code{prcomp} \tab R value \tab no \tab no \cr
\code{print} \tab  \tab no \tab  \cr
\code{prod} \tab R value \tab yes \tab yes \cr
\code{prop.table} \tab array \tab yes \tab yes \cr
\code{proportions} \tab array \tab yes \tab yes \cr
\code{psigamma} \tab array \tab yes \tab partly \cr
\code{pt} \tab array \tab yes \tab yes \cr
\code{punif} \tab array \tab yes \tab yes \cr
\code{pweibull} \tab array \tab yes \tab yes \cr
\code{qbeta} \tab array \tab yes \tab yes \cr
\code{qbinom} \tab array \tab yes \tab no \cr
\code{qcauchy} \tab array \tab yes \tab yes \cr
\code{qchisq} \tab array \tab yes \tab yes \cr
\code{qexp} \tab array \tab yes \tab yes \cr
\code{qf} \tab array \tab yes \tab partly \cr
\code{qgamma} \tab array \tab yes \tab yes \cr
\code{qgeom} \tab array \tab yes \tab no \cr
\code{qhyper} \tab array \tab yes \tab no \cr
\code{qlnorm} \tab array \tab yes \tab yes \cr
\code{qlogis} \tab array \tab yes \tab yes \cr
\code{qnbinom} \tab array \tab yes \tab no \cr
\code{qnorm} \tab array \tab yes \tab yes \cr
\code{qpois} \tab array \tab yes \tab no \cr
\code{qr} \tab R value \tab no \tab no \cr
\code{qr.coef} \tab array \tab no \tab no \cr
\code{qr.fitted} \tab array \tab no \tab no \cr
\code{qr.Q} \tab array \tab no \tab no \cr
\code{qr.qty} \tab array \tab no \tab no \cr
\code{qr.qy} \tab array \tab no \tab no \cr
\code{qr.R} \tab array \tab no \tab no \cr
\code{qr.resid} \tab array \tab no \tab no \cr
\code{qr.solve} \tab array \tab no \tab no \cr
\code{qr.X} \tab array \tab no \tab no \cr
\code{qt} \tab array \tab yes \tab yes \cr
\code{quantile} \tab R value \tab yes \tab yes \cr
\code{qunif} \tab array \tab yes \tab yes \cr
\code{qweibull} \tab array \tab yes \tab yes \cr
\code{range} \tab R value \tab yes \tab yes \cr
\code{rank} \tab array \tab yes \tab yes \cr
\code{rapply} \tab  \tab no \tab  \cr
\code{rbeta} \tab  \tab yes \tab  \cr
\code{rbind} \tab array \tab yes \tab yes \cr
\code{rbinom} \tab  \tab yes \tab  \cr
\code{rcauchy} \tab  \tab yes \tab  \cr
\code{rchisq} \tab  \tab yes \tab  \cr
\code{rcond} \tab R value \tab no \tab no \cr
\code{Re} \tab array \tab yes \tab yes \cr
\code{Reduce} \tab  \tab yes \tab  \cr
\code{relist} \tab host \tab no \tab yes \cr
\code{rep} \tab array \tab yes \tab yes \cr
\code{rep.int} \tab array \tab yes \tab yes \cr
\code{rep_len} \tab array \tab yes \tab yes \cr
\code{repeat} \tab  \tab yes \tab  \cr
\code{replace} \tab array \tab yes \tab yes \cr
\code{replicate} \tab  \tab yes \tab  \cr
\code{return} \tab  \tab yes \tab  \cr
\code{rev} \tab array \tab yes \tab yes \cr
\code{rexp} \tab  \tab yes \tab  \cr
\code{rf} \tab  \tab yes \tab  \cr
\code{rgamma} \tab  \tab yes \tab  \cr
\code{rgeom} \tab  \tab yes \tab  \cr
\code{rhyper} \tab  \tab yes \tab  \cr
\code{rle} \tab R value \tab no \tab no \cr
\code{rlnorm} \tab  \tab yes \tab  \cr
\code{rlogis} \tab  \tab yes \tab  \cr
\code{rmultinom} \tab  \tab yes \tab  \cr
\code{rnbinom} \tab  \tab yes \tab  \cr
\code{rnorm} \tab  \tab yes \tab  \cr
\code{round} \tab array \tab yes \tab yes \cr
\code{row} \tab R value \tab yes \tab  \cr
\code{rowMeans} \tab array \tab yes \tab yes \cr
\code{rownames} \tab  \tab yes \tab  \cr
\code{rownames<-} \tab array \tab yes \tab yes \cr
\code{rowsum} \tab array \tab no \tab yes \cr
\code{rowSums} \tab array \tab yes \tab yes \cr
\code{rpois} \tab  \tab yes \tab  \cr
\code{rt} \tab  \tab yes \tab  \cr
\code{runif} \tab  \tab yes \tab  \cr
\code{rweibull} \tab  \tab yes \tab  \cr
\code{sample} \tab  \tab yes \tab  \cr
\code{sample.int} \tab  \tab yes \tab  \cr
\code{sapply} \tab  \tab yes \tab  \cr
\code{scale} \tab array \tab yes \tab yes \cr
\code{sd} \tab R value \tab yes \tab yes \cr
\code{seq} \tab R value \tab yes \tab  \cr
\code{seq.int} \tab R value \tab yes \tab  \cr
\code{seq_along} \tab R value \tab yes \tab  \cr
\code{seq_len} \tab host \tab yes \tab  \cr
\code{setdiff} \tab host \tab yes \tab no \cr
\code{setNames} \tab array \tab yes \tab yes \cr
\code{sign} \tab array \tab yes \tab yes \cr
\code{signif} \tab array \tab yes \tab yes \cr
\code{simplify2array} \tab host \tab no \tab yes \cr
\code{sin} \tab array \tab yes \tab yes \cr
\code{sinh} \tab array \tab yes \tab yes \cr
\code{sinpi} \tab array \tab yes \tab yes \cr
\code{solve} \tab array \tab yes \tab yes \cr
\code{sort} \tab array \tab yes \tab yes \cr
\code{sort.int} \tab host \tab yes \tab no \cr
\code{split} \tab R value \tab yes \tab yes \cr
\code{split<-} \tab  \tab no \tab  \cr
\code{sqrt} \tab array \tab yes \tab yes \cr
\code{stop} \tab  \tab yes \tab  \cr
\code{stopifnot} \tab  \tab yes \tab  \cr
\code{str} \tab  \tab no \tab  \cr
\code{subset} \tab array \tab no \tab yes \cr
\code{sum} \tab R value \tab yes \tab yes \cr
\code{summary} \tab R value \tab no \tab no \cr
\code{suppressWarnings} \tab array \tab yes \tab yes \cr
\code{svd} \tab array \tab no \tab yes \cr
\code{sweep} \tab array \tab yes \tab yes \cr
\code{switch} \tab  \tab yes \tab  \cr
\code{t} \tab array \tab yes \tab yes \cr
\code{table} \tab R value \tab yes \tab  \cr
\code{tabulate} \tab array \tab yes \tab  \cr
\code{tail} \tab array \tab yes \tab yes \cr
\code{tan} \tab array \tab yes \tab yes \cr
\code{tanh} \tab array \tab yes \tab yes \cr
\code{tanpi} \tab array \tab yes \tab yes \cr
\code{tapply} \tab R value \tab yes \tab yes \cr
\code{tcrossprod} \tab array \tab yes \tab yes \cr
\code{toeplitz} \tab host \tab no \tab yes \cr
\code{toString} \tab host \tab no \tab  \cr
\code{trigamma} \tab array \tab yes \tab yes \cr
\code{trunc} \tab array \tab yes \tab yes \cr
\code{ts} \tab host \tab no \tab no \cr
\code{unclass} \tab R value \tab yes \tab no \cr
\code{union} \tab host \tab yes \tab no \cr
\code{unique} \tab array \tab yes \tab yes \cr
\code{uniroot} \tab  \tab yes \tab  \cr
\code{unlist} \tab array \tab yes \tab yes \cr
\code{unname} \tab array \tab yes \tab yes \cr
\code{unsplit} \tab host \tab no \tab no \cr
\code{upper.tri} \tab host \tab yes \tab  \cr
\code{vapply} \tab  \tab yes \tab  \cr
\code{var} \tab R value \tab yes \tab yes \cr
\code{vector} \tab  \tab yes \tab  \cr
\code{Vectorize} \tab array \tab yes \tab yes \cr
\code{warning} \tab  \tab yes \tab  \cr
\code{weighted.mean} \tab R value \tab yes \tab yes \cr
\code{which} \tab array \tab yes \tab  \cr
\code{which.max} \tab R value \tab yes \tab  \cr
\code{which.min} \tab R value \tab yes \tab  \cr
\code{while} \tab  \tab yes \tab  \cr
\code{with} \tab  \tab yes \tab  \cr
\code{writeBin} \tab  \tab no \tab  \cr
\code{xor} \tab array \tab yes \tab  \cr
\code{\{} \tab  \tab yes \tab  \cr
\code{|} \tab array \tab yes \tab  \cr
\code{||} \tab host \tab yes \tab  \cr
}
}
